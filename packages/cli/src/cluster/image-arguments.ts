const ARGOS_DEFAULTS = ["--drop-in", "--bind-address=*", "--logformat=text"];

/** The arguments for `rollstate` that an image's arguments stand for. With a command, they stand for themselves. */
export function inImage(args: readonly string[]): string[] {
  const [first] = args;
  if (first !== undefined && (!first.startsWith("-") || ["-h", "--help", "-V", "--version"].includes(first)))
    return [...args];
  // To Argo an empty id is none, and a chart may well render one.
  const isEmptyId = (index: number): boolean => args[index] === "--instance-id" && args[index + 1] === "";
  const given = args.filter((arg, index) => arg !== "--instance-id=" && !isEmptyId(index) && !isEmptyId(index - 1));
  return ["controller", ...ARGOS_DEFAULTS, ...given];
}
