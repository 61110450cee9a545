export type { Content, HttpSending, MailSending, Retry, Thread } from "./contract.ts";
export { type MessageTemplate, readTemplate } from "./message-template.ts";
export { readService, type Service } from "./service.ts";
export { SERVICE_TYPES } from "./types.ts";
