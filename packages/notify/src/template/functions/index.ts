import { failExpression as fail } from "@rollstate/core/internal";
import { BASE64 } from "./base64.ts";
import { BUILT_IN } from "./built-in.ts";
import type { TemplateFunction } from "./define.ts";
import { DICTS } from "./dicts.ts";
import { DIGESTS } from "./digests.ts";
import { JSON_FUNCTIONS } from "./json.ts";
import { LISTS } from "./lists.ts";
import { LOGIC } from "./logic.ts";
import { NUMBERS } from "./numbers.ts";
import { PATHS } from "./paths.ts";
import { PATTERNS } from "./patterns.ts";
import { STRINGS } from "./strings.ts";
import { TIME } from "./time.ts";

export const FUNCTIONS: ReadonlyMap<string, TemplateFunction> = new Map(
  [BUILT_IN, STRINGS, NUMBERS, LISTS, DICTS, LOGIC, TIME, JSON_FUNCTIONS, BASE64, DIGESTS, PATTERNS, PATHS].flatMap(
    (group) => Object.entries(group),
  ),
);

const REFUSALS = {
  "its result is random": "randAlpha randAlphaNum randAscii randBytes randInt randNumeric shuffle uuidv4",
  "it handles keys or passwords":
    "bcrypt buildCustomCert decryptAES derivePassword encryptAES genCA genCAWithKey genPrivateKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey htpasswd",
  "it reads the network": "getHostByName",
  "rollstate does not have it":
    "adler32sum b32dec b32enc camelcase hello kebabcase semver semverCompare snakecase swapcase urlJoin urlParse",
};

/** The rest of what Argo takes from Sprig, each with the reason. */
export const REFUSED: ReadonlyMap<string, string> = new Map(
  Object.entries(REFUSALS).flatMap(([reason, names]) => names.split(" ").map((name) => [name, reason] as const)),
);

export function functionNamed(name: string, at: number): TemplateFunction {
  const reason = REFUSED.get(name);
  if (reason) fail(`Sprig's function "${name}" is not supported, because ${reason}`, at);
  return FUNCTIONS.get(name) ?? fail(`the function "${name}" is not defined`, at);
}
