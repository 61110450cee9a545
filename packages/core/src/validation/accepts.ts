// Every pass checks what it reads, and nearly all of it is sound. zod copies a value as it parses, and its compiler,
// which does not, adds 30 KB to the core and needs `eval`.
import * as z from "zod/mini";

type Accepts = (value: unknown) => boolean;

const ANYTHING: Accepts = () => true;

function isPlain(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** Goes by the keys that are there, as most fields are left out. */
function acceptsObject({ shape, catchall }: z.core.$ZodObjectDef): Accepts {
  const fields = new Map(Object.entries(shape).map(([key, field]) => [key, acceptorOf(field)]));
  const required = Object.keys(shape).filter((key) => shape[key]?._zod.def.type !== "optional");
  const acceptsOther = catchall ? acceptorOf(catchall) : ANYTHING;
  return (value) => {
    if (!isPlain(value)) return false;
    for (const key in value) if (!(fields.get(key) ?? acceptsOther)(value[key])) return false;
    return required.every((key) => Object.hasOwn(value, key));
  };
}

function acceptsRecord({ keyType, valueType }: z.core.$ZodRecordDef): Accepts {
  const [acceptsKey, accepts] = [acceptorOf(keyType), acceptorOf(valueType)];
  return (value) => isPlain(value) && Object.keys(value).every((key) => acceptsKey(key) && accepts(value[key]));
}

/** A quick test that passes only what the schema does. It may fail more, so a failure is for zod to look into. */
export function acceptorOf(schema: z.core.$ZodType): Accepts {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const byZod: Accepts = (value) => z.validate(schema, value);
  if (def.checks?.length || "check" in def) return byZod;
  switch (def.type) {
    case "string":
      return (value) => typeof value === "string";
    case "boolean":
      return (value) => typeof value === "boolean";
    case "unknown":
      return ANYTHING;
    case "optional":
    case "nullable": {
      const [absent, accepts] = [def.type === "nullable" ? null : undefined, acceptorOf(def.innerType)];
      return (value) => value === absent || accepts(value);
    }
    case "array": {
      const accepts = acceptorOf(def.element);
      // Unlike `every`, this visits holes.
      return (value) => Array.isArray(value) && value.findIndex((item) => !accepts(item)) < 0;
    }
    case "object":
      return acceptsObject(def);
    case "record":
      // Keys from a list are all required.
      return def.keyType._zod.values ? byZod : acceptsRecord(def);
    default:
      return byZod;
  }
}
