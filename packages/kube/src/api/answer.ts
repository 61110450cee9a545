import type { ApiResponse } from "@rollstate/core";
import { isRecord, parseJson } from "@rollstate/core/internal";

/** An answer other than success. It holds the server's message and never a body, which could be a Secret. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  readonly status: number;

  constructor({ status, body }: ApiResponse) {
    super(isRecord(body) && typeof body.message === "string" ? body.message : `the API server answered ${status}`);
    this.status = status;
  }
}

export function bodyOf<T>(response: ApiResponse): T {
  if (response.status >= 300) throw new ApiError(response);
  return response.body as T;
}

/** The error does not quote the text, as the parser's own would. */
export function parseAnswer(text: string): unknown {
  const value = parseJson(text);
  if (value === undefined) throw new Error("the API server's answer is not JSON");
  return value;
}
