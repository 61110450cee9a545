/** The arguments for `rollstate` that an image's arguments stand for. With a command, they stand for themselves. */
export function inImage(args: readonly string[]): string[] {
  const [first] = args;
  if (first !== undefined && (!first.startsWith("-") || ["-h", "--help", "-V", "--version"].includes(first)))
    return [...args];
  // To Argo an empty id is none, and a chart may well render one.
  return ["controller", "--drop-in", "--bind-address=*", ...args.filter((arg) => arg !== "--instance-id=")];
}
