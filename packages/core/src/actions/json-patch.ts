import { isRecord, sameJson } from "../support/json.ts";
import type { PatchOperation } from "./action.ts";

const FAILED = Symbol("failed");

function editList(list: readonly unknown[], key: string, operation: PatchOperation): unknown {
  const index = key === "-" ? list.length : /^\d+$/.test(key) ? Number(key) : Number.NaN;
  if (operation.op === "add") return index <= list.length ? list.toSpliced(index, 0, operation.value) : FAILED;
  if (!(index < list.length)) return FAILED;
  return operation.op === "remove" ? list.toSpliced(index, 1) : list.with(index, operation.value);
}

function editRecord(record: Record<string, unknown>, key: string, operation: PatchOperation): unknown {
  if (operation.op !== "remove") return { ...record, [key]: operation.value };
  const { [key]: _, ...rest } = record;
  return Object.hasOwn(record, key) ? rest : FAILED;
}

function applyAt(node: unknown, path: readonly string[], depth: number, operation: PatchOperation): unknown {
  const key = path[depth] ?? "";
  if (typeof node !== "object" || node === null) return FAILED;
  const child = Object.hasOwn(node, key) ? (node as Record<string, unknown>)[key] : undefined;
  if (depth < path.length - 1) {
    const edited = applyAt(child, path, depth + 1, operation);
    if (edited === FAILED) return FAILED;
    if (edited === child) return node;
    return Array.isArray(node) ? node.with(Number(key), edited) : { ...node, [key]: edited };
  }
  if (operation.op === "test") return sameJson(child ?? null, operation.value ?? null) ? node : FAILED;
  return isRecord(node) ? editRecord(node, key, operation) : editList(node as unknown[], key, operation);
}

function keysOf(pointer: string): string[] {
  const keys = pointer.split("/").slice(1);
  return pointer.includes("~") ? keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~")) : keys;
}

/**
 * The patched document, which shares what did not change, or undefined if an operation fails. As in the API server,
 * and unlike RFC 6902, `replace` adds a missing field and a missing field tests equal to null.
 */
export function applyJsonPatch(document: object, patch: readonly PatchOperation[]): unknown {
  let result: unknown = document;
  for (const operation of patch) {
    result = applyAt(result, keysOf(operation.path), 0, operation);
    if (result === FAILED) return undefined;
  }
  return result;
}
