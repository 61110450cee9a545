import { once } from "node:events";
import { createServer } from "node:http";

export interface Endpoint {
  readonly port: number;
  /** Default: `127.0.0.1`. `*` is every interface. */
  readonly host?: string;
}

export interface Page {
  readonly status: number;
  readonly text: string;
  readonly contentType?: string;
}

/** By path. */
export type Pages = Readonly<Record<string, () => Page | Promise<Page>>>;

/** Resolves, once it listens, with the function that closes it. */
export async function serve({ port, host = "127.0.0.1" }: Endpoint, pages: Pages): Promise<() => void> {
  const byPath = new Map(Object.entries(pages));
  const server = createServer(async (request, response) => {
    const page = byPath.get(request.url?.split("?")[0] ?? "") ?? ((): Page => ({ status: 404, text: "not found\n" }));
    const { status, text, contentType } = await Promise.resolve()
      .then(page)
      .catch((error): Page => ({ status: 500, text: `${error}\n` }));
    response.writeHead(status, { "Content-Type": contentType ?? "text/plain; charset=utf-8" }).end(text);
  });
  // Node takes an empty host for every interface, which must be asked for by name.
  await once(server.listen({ port, host: host === "*" ? undefined : host || "127.0.0.1" }), "listening");
  return () => server.close().closeAllConnections();
}
