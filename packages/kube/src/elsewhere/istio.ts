// In a mesh of several clusters, Istio reads its configuration from the primary one only.
import type { Client } from "../api/client.ts";

const ISTIO_PATH = /^\/apis\/networking\.istio\.io(\/|$)/;

export function withIstioIn(home: Client, primary: Client): Client {
  return {
    ...home,
    send: (request, options) => (ISTIO_PATH.test(request.path) ? primary : home).send(request, options),
  };
}
