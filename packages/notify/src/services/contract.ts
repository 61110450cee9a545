// What one type of service is made of. All of it is data and pure functions: the adapter does the sending.
import type { Format } from "./formats/index.ts";
import type { Struct } from "./options.ts";

/** A notification as rendered for one service: its `message`, and the fields of its block that are not empty. */
export type Content = Readonly<Record<string, string>> & { readonly message: string };

interface Login {
  readonly username: string;
  readonly password: string;
}

export interface HttpSending {
  readonly kind: "http";
  readonly url: string;
  readonly method: string;
  readonly headers: Readonly<Record<string, string>>;
  /** For basic authentication. */
  readonly login?: Login | undefined;
  readonly body: string;
  /** Accept any TLS certificate. */
  readonly insecure: boolean;
}

export interface MailSending {
  readonly kind: "mail";
  readonly host: string;
  readonly port: number;
  /** TLS from the first byte. Otherwise STARTTLS is used if the server offers it. */
  readonly startsWithTls: boolean;
  readonly insecure: boolean;
  readonly login?: Login | undefined;
  readonly from: string;
  readonly to: readonly string[];
  readonly subject: string;
  readonly body: string;
  readonly isHtml: boolean;
}

export type Sending = HttpSending | MailSending;

/** The first message of a group, which later ones answer or replace. */
export interface Thread {
  readonly channel: string;
  readonly id: string;
}

/** What the body of a reply says, beyond its status. */
export interface Receipt {
  /** The service did not take the message, even if the status says so. */
  readonly isRefused?: boolean;
  /** In the service's own words, which may repeat a secret. */
  readonly reason?: unknown;
  readonly isTransient?: boolean;
  readonly thread?: Thread | undefined;
}

export interface Retry {
  readonly retriesMax: number;
  readonly waitMinMs: number;
  readonly waitMaxMs: number;
}

/** How a template's block for one type of service is written. */
export interface Block {
  /** The fields that are templates. */
  readonly fields: readonly string[];
  /** The fields that are taken as they stand, each with its default. */
  readonly settings?: Readonly<Record<string, string>>;
  /** In a `send` list, a later block replaces the whole of an earlier one, unless this lets it overlay some fields. */
  readonly overlays?: boolean;
  /** There is one block for each service of the type, under its name. */
  readonly isByName?: boolean;
}

export interface Addressed<Options> {
  readonly options: Options;
  readonly content: Content;
  readonly recipient: string;
  readonly thread?: Thread | undefined;
}

export interface ServiceType<Options> {
  readonly options: Struct<Options>;
  readonly block: Block;
  /** The syntax of `message` and of each field that is not plain text. */
  formats?(options: Options): Readonly<Record<string, Format>>;
  /** Options that are secret even where the ConfigMap spells them out. */
  credentials(options: Options): readonly string[];
  retry?(options: Options): Retry | undefined;
  problemWith?(recipient: string, options: Options): string | undefined;
  /** Why the service would refuse this, whoever it is for. */
  problemIn?(content: Content): string | undefined;
  /** Messages of one group and recipient share a thread. */
  groupOf?(content: Content): string | undefined;
  /** To be sent in order, up to the first that fails. */
  sendings(addressed: Addressed<Options>): readonly Sending[];
  receipt?(body: string): Receipt;
}

/** Infers the options' type from their schema. */
export function serviceType<Options>(type: ServiceType<Options>): ServiceType<Options> {
  return type;
}
