import { define, type Functions } from "./define.ts";

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

export function toBase64(bytes: string): string {
  return bytes.replace(/.{1,3}/gs, (group) => {
    const bits = (group.charCodeAt(0) << 16) | (group.charCodeAt(1) << 8) | group.charCodeAt(2);
    const letters = [18, 12, 6, 0].map((shift) => ALPHABET[(bits >> shift) & 63]);
    return letters
      .slice(0, group.length + 1)
      .join("")
      .padEnd(4, "=");
  });
}

/** Sprig gives the error as the result. */
function fromBase64(text: string): string {
  const letters = text.replace(/[\r\n]/g, "");
  const [, body = "", padding = ""] = /^([A-Za-z\d+/]*)(={0,2})/.exec(letters) ?? [];
  const over = body.length % 4;
  const end = body.length + (over < 2 ? 0 : Math.min(padding.length, 4 - over));
  if (end < letters.length || end % 4 !== 0) {
    const at =
      end % 4 === 0
        ? end
        : end === letters.length && !padding
          ? end - over
          : end === letters.length
            ? end
            : body.length;
    return `illegal base64 data at input byte ${at}`;
  }
  return body.replace(/.{2,4}/g, (group) => {
    const bits = [...group.padEnd(4, "A")].reduce((sum, letter) => (sum << 6) | ALPHABET.indexOf(letter), 0);
    return String.fromCharCode(bits >> 16, (bits >> 8) & 255, bits & 255).slice(0, group.length - 1);
  });
}

export const BASE64: Functions = {
  b64enc: define(["string"], toBase64),
  b64dec: define(["string"], fromBase64),
};
