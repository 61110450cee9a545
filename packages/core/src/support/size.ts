// etcd takes 1.5 MiB for an object. A status that outgrows that can never be written again.

/** The most that one unbounded part of a status may take. */
export const STATUS_BYTES_MAX = 512 * 1024;

const TEXT_LENGTH_MAX = 4096;
/** Of very many parts, the first few say more than a few letters of each. */
const PART_LENGTH_MIN = 200;

export function clip(text: string, lengthMax: number = TEXT_LENGTH_MAX): string {
  // A cut must not leave half of a surrogate pair, which the API server would store as another character.
  return text.length <= lengthMax ? text : `${text.slice(0, lengthMax).replace(/[\ud800-\udbff]$/, "")}…`;
}

/**
 * The longest parts are cut, so that a provider's long error hides no other cause. Only very many outgrow `clip`'s
 * limit.
 */
export function joinWithin(parts: readonly string[]): string {
  // Each part takes two characters for its separator, and one for the mark of a cut.
  let left = TEXT_LENGTH_MAX - 3 * parts.length;
  let share = left;
  for (const [index, length] of parts
    .map(({ length }) => length)
    .sort((a, b) => a - b)
    .entries()) {
    share = Math.floor(left / (parts.length - index));
    if (length > share) break;
    left -= length;
  }
  return parts.map((part) => clip(part, Math.max(share, PART_LENGTH_MIN))).join("; ");
}

/** No less than the API server's JSON for this value takes. It may spend six bytes on `<` or on what is not ASCII. */
export function storedBytes(value: unknown): number {
  const json = JSON.stringify(value) ?? "";
  return json.length + 5 * (json.length - json.replace(/[<>&\u007f-\uffff]+/g, "").length);
}
