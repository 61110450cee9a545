import { Option } from "commander";

export function repeatable(flags: string, description: string): Option {
  return new Option(flags, `${description} (repeatable)`).argParser((value, values: string[] = []) => [
    ...values,
    value,
  ]);
}

export function contextOption(): Option {
  return repeatable("--context <path>", "shared objects that the manifests refer to");
}

export function pluginOption(): Option {
  return repeatable("--plugin <module>", "a TypeScript or JavaScript module that exports plugins: routers and steps");
}
