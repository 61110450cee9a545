export { DNS_SUBDOMAIN, labelFault } from "./labels.ts";
export { withoutNulls } from "./nulls.ts";
export { checkerOf, schemaProblems } from "./schema.ts";
export { formatSelector, selectorMatches, selectorProblems } from "./selector.ts";
export { specProblems } from "./spec.ts";
