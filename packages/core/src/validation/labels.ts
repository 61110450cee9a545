const NAME = /^[a-z0-9]([-\w.]{0,61}[a-z0-9])?$/i;
export const DNS_SUBDOMAIN = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const NAME_RULE = 'at most 63 letters, digits, "-", "_" and ".", starting and ending with a letter or digit';

function isLabelKey(key: string): boolean {
  const slash = key.indexOf("/");
  return (slash < 0 || (slash <= 253 && DNS_SUBDOMAIN.test(key.slice(0, slash)))) && NAME.test(key.slice(slash + 1));
}

/** What the API server would refuse in a label's key or values. */
export function labelFault(key: string, values: readonly string[]): string | undefined {
  if (!isLabelKey(key)) return `"${key}" is no label key: write ${NAME_RULE}, after an optional domain and "/"`;
  const bad = values.find((value) => value !== "" && !NAME.test(value));
  return bad === undefined ? undefined : `"${bad}" is no label value: write ${NAME_RULE}`;
}
