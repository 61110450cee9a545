import { failExpression as fail, toBytes } from "@rollstate/core/internal";
import { functionNamed } from "./functions/index.ts";
import { lex, type Token } from "./lexer.ts";
import { NESTING_MAX } from "./limits.ts";
import { characterOf, numberOf, stringOf } from "./literals.ts";
import type { Block, Body, Command, Node, Operand, Pipeline, Program, Term } from "./syntax.ts";
import { Variables } from "./variables.ts";

const KEYWORDS = new Set("block break continue define else end if range template with".split(" "));

export function parse(source: string): Program {
  return new Parser(source).program();
}

function unexpected({ kind, text, at }: Token): never {
  return fail(`unexpected ${kind === "close" ? "}}" : text}`, at);
}

function isBlank(body: Body): boolean {
  return body.every((node) => node.kind === "text" && /^[\t-\r ]*$/.test(node.text));
}

class Parser {
  readonly #tokens: readonly Token[];
  readonly #end: Token;
  readonly #definitions = new Map<string, Body>();
  #index = 0;
  #depth = 0;
  #variables = new Variables<true>(true);
  #isInRange = false;

  constructor(source: string) {
    this.#tokens = lex(source);
    this.#end = { kind: "end", text: "", at: source.length, followsSpace: false };
  }

  program(): Program {
    const body = this.#body();
    if (this.#peek().kind !== "end") fail(`this {{ ${this.#peek(1).text} }} belongs to no block`, this.#peek().at);
    return { body, definitions: this.#definitions };
  }

  #peek(ahead = 0): Token {
    return this.#tokens[this.#index + ahead] ?? this.#end;
  }

  #next(): Token {
    return this.#tokens[this.#index++] ?? this.#end;
  }

  #expect(kind: Token["kind"]): Token {
    return this.#peek().kind === kind ? this.#next() : unexpected(this.#peek());
  }

  /** Takes `{{` and the keyword, if they come next. */
  #opens(keyword: string): boolean {
    const found = this.#peek().kind === "open" && this.#peek(1).text === keyword;
    if (found) this.#index += 2;
    return found;
  }

  #nested<T>(at: number, read: () => T): T {
    if (++this.#depth > NESTING_MAX) fail("the template is nested too deeply", at);
    const result = read();
    this.#depth--;
    return result;
  }

  /** Up to the next `else` or `end`. */
  #body(): Body {
    const body: Node[] = [];
    for (let token = this.#peek(); token.kind !== "end"; token = this.#peek()) {
      if (token.kind === "text") body.push({ kind: "text", text: toBytes(this.#next().text), at: token.at });
      else if (["else", "end"].includes(this.#peek(1).text)) break;
      else if (this.#depth === 0 && this.#opens("define")) this.#define(token.at);
      else body.push(this.#action(token.at));
    }
    return body;
  }

  #action(at: number): Node {
    for (const kind of ["if", "with", "range"] as const) if (this.#opens(kind)) return this.#block(kind, at);
    for (const kind of ["break", "continue"] as const) {
      if (!this.#opens(kind)) continue;
      this.#expect("close");
      return this.#isInRange ? { kind, at } : fail(`{{ ${kind} }} is outside any range`, at);
    }
    if (this.#opens("template")) {
      const name = stringOf(this.#expect("string"));
      if (this.#peek().kind !== "close") return { kind: "template", name, pipeline: this.#pipeline(), at };
      this.#next();
      return { kind: "template", name, pipeline: undefined, at };
    }
    if (this.#opens("block")) {
      const name = stringOf(this.#expect("string"));
      const pipeline = this.#pipeline();
      this.#definition(name, "block", at);
      return { kind: "template", name, pipeline, at };
    }
    this.#expect("open");
    return { kind: "action", pipeline: this.#pipeline(), at };
  }

  #close(keyword: string, at: number): void {
    if (this.#peek().kind === "end") fail(`this ${keyword} has no {{ end }}`, at);
    if (!this.#opens("end")) unexpected(this.#peek(1));
    this.#expect("close");
  }

  #define(at: number): void {
    const name = stringOf(this.#expect("string"));
    this.#expect("close");
    this.#definition(name, "define", at);
  }

  #definition(name: string, keyword: string, at: number): void {
    const outer = [this.#variables, this.#isInRange] as const;
    [this.#variables, this.#isInRange] = [new Variables<true>(true), false];
    const body = this.#nested(at, () => this.#body());
    this.#close(keyword, at);
    [this.#variables, this.#isInRange] = outer;
    const earlier = this.#definitions.get(name);
    if (!earlier || isBlank(earlier)) this.#definitions.set(name, body);
    else if (!isBlank(body)) fail("a template of this name is already defined", at);
  }

  #block(kind: Block["kind"], at: number): Block {
    return this.#nested(at, () =>
      this.#variables.within(() => {
        const pipeline = this.#pipeline("close", kind === "range" ? 2 : 1);
        const wasInRange = this.#isInRange;
        this.#isInRange ||= kind === "range";
        const body = this.#body();
        this.#isInRange = wasInRange;
        return { kind, pipeline, body, otherwise: this.#otherwise(kind, at), at };
      }),
    );
  }

  /** With the `end`, of which a chain of `else if` has only one. */
  #otherwise(kind: Block["kind"], at: number): Body {
    let body: Body = [];
    if (this.#opens("else")) {
      if (kind !== "range" && this.#peek().text === kind) return [this.#block(kind, this.#next().at)];
      this.#expect("close");
      body = this.#body();
    }
    this.#close(kind, at);
    return body;
  }

  #declaration(variablesMax: number): Omit<Pipeline, "commands"> {
    const hasTwo = variablesMax > 1 && this.#peek(1).text === ",";
    const targets = hasTwo ? [this.#peek(), this.#peek(2)] : [this.#peek()];
    const sign = this.#peek(hasTwo ? 3 : 1).text;
    if (targets.some(({ kind }) => kind !== "variable") || (sign !== ":=" && sign !== "="))
      return { variables: [], assigns: false };
    this.#index += 2 * targets.length;
    for (const { text } of targets) this.#variables.declare(text, true);
    return { variables: targets.map(({ text }) => text), assigns: sign === "=" };
  }

  #pipeline(until: "close" | ")" = "close", variablesMax = 1): Pipeline {
    const declaration = this.#declaration(variablesMax);
    const commands: Command[] = [];
    const isDone = (): boolean => (until === ")" ? this.#peek().text : this.#peek().kind) === until;
    while (!isDone()) {
      const command = this.#command();
      if (commands.length > 0 && ["constant", "nil", "dot"].includes(command[0].kind))
        fail("only a function can follow |", command[0].at);
      commands.push(command);
      if (this.#peek().text === "|") this.#next();
    }
    const { at } = this.#next();
    return commands.length > 0 ? { ...declaration, commands } : fail("a value is missing here", at);
  }

  #command(): Command {
    const command: [Operand, ...Operand[]] = [this.#operand()];
    for (let token = this.#peek(); token.kind !== "close" && !["|", ")"].includes(token.text); token = this.#peek())
      command.push(token.followsSpace ? this.#operand() : unexpected(token));
    return command;
  }

  #operand(): Operand {
    const { kind, at } = this.#peek();
    const receiver: Term = kind === "field" ? { kind: "dot", at } : this.#term(this.#next());
    const names = kind === "field" ? [this.#next().text] : [];
    const hasFields = kind === "field" || !["constant", "nil", "dot"].includes(receiver.kind);
    while (hasFields && this.#peek().kind === "field" && !this.#peek().followsSpace) names.push(this.#next().text);
    if (names.length === 0) return receiver;
    return { kind: "fields", receiver, names: names.map((name) => toBytes(name.slice(1))), at };
  }

  #term(token: Token): Term {
    const { kind, text, at } = token;
    if (kind === "dot") return { kind, at };
    if (kind === "string") return { kind: "constant", value: stringOf(token), at };
    if (kind === "number") return { kind: "constant", value: numberOf(token), at };
    if (kind === "character") return { kind: "constant", value: characterOf(token), at };
    if (kind === "variable") {
      this.#variables.get(text, at);
      return { kind, name: text, at };
    }
    if (text === "(") return { kind: "parentheses", pipeline: this.#nested(at, () => this.#pipeline(")")), at };
    if (kind !== "word" || KEYWORDS.has(text)) return unexpected(token);
    if (text === "true" || text === "false") return { kind: "constant", value: text === "true", at };
    if (text === "nil") return { kind: "nil", at };
    return { kind: "function", name: text, definition: functionNamed(text, at), at };
  }
}
