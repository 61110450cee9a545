export type { Content, HttpSending, MailSending, Retry, Thread } from "./contract.ts";
export { type Mapping, type MessageTemplate, readTemplate } from "./message-template.ts";
export { readService, type Service } from "./service.ts";
export { optionNamesOf, SERVICE_TYPES, UNSUPPORTED_TYPES } from "./types.ts";
