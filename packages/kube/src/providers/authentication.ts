import { type Authentication, parseJson } from "@rollstate/core/internal";
import * as z from "zod";
import type { HttpReply, HttpRequest } from "../calls/http.ts";
import { OwnError, quoting } from "../calls/own-error.ts";
import { FORM, formEncode } from "./fields.ts";
import type { MeasurementContext } from "./provider.ts";
import { isSuccess } from "./reply.ts";

type Transport = Pick<HttpRequest, "timeoutMs" | "insecure">;
type OAuth2 = NonNullable<Authentication["oauth2"]>;

const tokenReply = z.object({ access_token: z.string().min(1) });

function basic(user: string, password: string, context: MeasurementContext): string {
  const credentials = Buffer.from(`${user}:${password}`).toString("base64");
  context.conceal(password);
  context.conceal(credentials);
  return `Basic ${credentials}`;
}

/** The client credentials grant of RFC 6749, section 4.4. */
async function bearer(oauth2: OAuth2, transport: Transport, context: MeasurementContext): Promise<string> {
  const { tokenUrl, clientId, clientSecret, scopes = [] } = oauth2;
  if (!tokenUrl || !clientId || !clientSecret) throw new OwnError("oauth2 needs tokenUrl, clientId and clientSecret");
  context.conceal(clientSecret);
  const grant = { grant_type: "client_credentials", ...(scopes.length > 0 && { scope: scopes.join(" ") }) };
  const ask = (headers: object, fields: object): Promise<HttpReply> =>
    context.request({
      ...transport,
      url: tokenUrl,
      method: "POST",
      headers: { ...FORM, accept: "application/json", ...headers },
      body: new URLSearchParams({ ...grant, ...fields }).toString(),
    });
  let reply = await ask({ authorization: basic(formEncode(clientId), formEncode(clientSecret), context) }, {});
  // Servers must take the client's credentials in the header, yet some take them only in the body.
  if (!isSuccess(reply)) reply = await ask({}, { client_id: clientId, client_secret: clientSecret });
  if (!isSuccess(reply)) throw quoting(`the token URL answered ${reply.status}`, reply.body.trim());
  const token = tokenReply.safeParse(parseJson(reply.body)).data?.access_token;
  if (!token) throw new OwnError("the token URL's answer has no access_token");
  context.conceal(token);
  return `Bearer ${token}`;
}

export function isSet(fields: object | undefined): boolean {
  return Object.values(fields ?? {}).some(Boolean);
}

/** A metric's own headers, in lower case, with the authorization that it asks for. */
export async function headersFor(
  config: { headers?: readonly { key: string; value: string }[]; authentication?: Authentication },
  transport: Transport,
  context: MeasurementContext,
): Promise<Record<string, string>> {
  // A Secret made from a file often ends in a newline.
  const headers = Object.fromEntries((config.headers ?? []).map(({ key, value }) => [key.toLowerCase(), value.trim()]));
  const { basicAuth = {}, oauth2 = {} } = config.authentication ?? {};
  if (isSet(basicAuth) && isSet(oauth2)) throw new OwnError("use either basicAuth or oauth2, not both");
  if (isSet(oauth2)) return { ...headers, authorization: await bearer(oauth2, transport, context) };
  if (!isSet(basicAuth)) return headers;
  if (!basicAuth.username || !basicAuth.password) throw new OwnError("basicAuth needs username and password");
  return { ...headers, authorization: basic(basicAuth.username, basicAuth.password, context) };
}
