import type { VersionView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { type Columns, type Labelled, printFields, toSecond } from "../output/table.ts";
import { hanging, print, printJson } from "../output/terminal.ts";
import { Client, pathOf } from "./client.ts";
import { type ClientOptions, clientCommand, defaultCommand } from "./options.ts";
import { addPaging, type PagingOptions, printPage } from "./paging.ts";

interface Naming {
  /** One of them: "queue". */
  thing: string;
  /** If the command's name is not their plural. */
  things?: string;
  /** What names one. Those that have an id pile up, so their list is paged unless told otherwise. */
  key?: "name" | "sid" | "id";
}

type ToYaml = (value: unknown) => string;

/** A command for one collection of the API, such as `/queues`, and the verbs that such commands share. */
export class Collection<Item> {
  readonly command: Command;
  readonly #name: string;
  readonly #naming: Required<Naming>;

  constructor(program: Command, name: string, description: string, naming: Naming) {
    this.command = clientCommand(program, name).description(description);
    this.#name = name;
    this.#naming = { things: name, key: "name", ...naming };
  }

  get options(): ClientOptions {
    return this.command.opts();
  }

  get client(): Client {
    return new Client(this.options);
  }

  pathOf(key: string): string {
    return pathOf(this.#name, key);
  }

  /** The node's answer with `--json`, and else the text or what the function prints. */
  report(answer: unknown, forPeople: string | (() => void)): void {
    if (this.options.json) printJson(answer);
    else if (typeof forPeople === "string") print(forPeople);
    else forPeople();
  }

  reportState(answer: unknown, key: string, state: string): void {
    this.report(answer, `${this.#Thing} ${key} is ${state}.`);
  }

  get #Thing(): string {
    return this.#naming.thing.replace(/^./, (letter) => letter.toUpperCase());
  }

  /** Adds a verb whose first argument names one of them. */
  verb(name: string, description: string): Command {
    return this.command.command(`${name} <${this.#naming.key}>`).description(description);
  }

  /** Options that are added to it become the query. */
  addList(
    description: string,
    shown: Columns<Item> | ((items: Item[]) => void),
    { short = this.#naming.key !== "id" } = {},
  ): Command {
    this.command.addHelpText("after", `\nFor filters and paging, see "millrace ${this.#name} list --help".`);
    return addPaging(defaultCommand(this.command, "list", description), { short }).action((query: PagingOptions) =>
      printPage(this.options, `/${this.#name}`, query, this.#naming.things, shown),
    );
  }

  /** Adds a list of what one of them has, such as its versions. */
  addListOf<Part>(verb: string, description: string, path: string, things: string, columns: Columns<Part>): Command {
    return addPaging(this.verb(verb, description)).action((key: string, query: PagingOptions) =>
      printPage(this.options, `${this.pathOf(key)}/${path}`, query, things, columns),
    );
  }

  addShow<Shown = Item>(description: string, fieldsOf: (item: Shown, toYaml: ToYaml) => Labelled): void {
    this.verb("show", description).action(async (key: string) => {
      const item = await this.client.get<Shown>(this.pathOf(key));
      const { toYaml } = await import("../output/yaml.ts");
      this.report(item, () => printFields(fieldsOf(item, toYaml)));
    });
  }

  /** Each verb posts to the path of its name, and says what state that leaves. */
  addActions(descriptions: Record<string, string>, stateOf: (item: Item) => string): void {
    for (const [verb, description] of Object.entries(descriptions)) {
      this.verb(verb, description).action(async (key: string) => {
        const item = await this.client.post<Item>(`${this.pathOf(key)}/${verb}`);
        this.reportState(item, key, stateOf(item));
      });
    }
  }

  addWhy(description: string): void {
    this.verb("why", description).action(async (key: string) => {
      const why = await this.client.get<{ reason: string; message: string }>(`${this.pathOf(key)}/why`);
      this.report(why, hanging(`${why.reason}: ${why.message}`));
    });
  }

  addDelete(description: string): void {
    this.verb("delete", description).action(async (name: string) => {
      await this.client.delete(this.pathOf(name));
      this.report({ name, deleted: true }, `Deleted ${this.#naming.thing} ${name}.`);
    });
  }

  /** For a kind of definition. */
  addVersions(): void {
    const { thing } = this.#naming;
    this.addListOf("versions", `list a ${thing}'s saved versions, newest first`, "versions", "versions", VERSIONS);
    this.verb("restore", "make an earlier version the current one")
      .argument("<version>")
      .action(async (name: string, version: string) => {
        const now = await this.client.post<{ version: number }>(this.pathOf(name) + restoring(version));
        this.reportState(now, name, `at version ${now.version}, with the spec of version ${version}`);
      });
  }
}

export const restoring = (version: string): string => `${pathOf("versions", version)}/restore`;

export const VERSIONS: Columns<VersionView> = {
  version: ({ version }) => version,
  saved: ({ savedAt }) => toSecond(savedAt),
  source: ({ source }) => source,
  remark: ({ spec }) => (spec === null ? "deleted" : null),
};
