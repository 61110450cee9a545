// For short, stable keys, such as those of threads.
import { sha1 } from "@noble/hashes/legacy.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { define, type Functions, type TemplateFunction } from "./define.ts";

const STEPS_PER_DIGEST = 50;

function digest(hash: (bytes: Uint8Array) => Uint8Array): TemplateFunction {
  return define(["string"], (bytes, { budget }) => {
    budget.spend(STEPS_PER_DIGEST);
    return bytesToHex(hash(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))));
  });
}

export const DIGESTS: Functions = { sha1sum: digest(sha1), sha256sum: digest(sha256), sha512sum: digest(sha512) };
