import type { ComponentChildren, VNode } from "preact";
import { words } from "../i18n/words.ts";
import type { Loaded } from "../live/use-live.ts";
import { LoadStatus } from "./failure.tsx";

export interface Column<Row> {
  label: string;
  cell(row: Row): ComponentChildren;
  /** `number` is set right. On a phone, `corner` stands beside the row's name, `note` below the rest, `long` there with its label, and `wide-only` not at all. */
  class?: string;
}

interface Props<Row> {
  /** The first names the row. */
  columns: Column<Row>[];
  keyOf(row: Row): string | number;
  /** The row's buttons. */
  actions?: false | ((row: Row) => ComponentChildren);
  class?: string;
}

const UNLABELLED = /\b(corner|note)\b/;

export function Table<Row>({ rows, columns, keyOf, actions, class: name }: Props<Row> & { rows: Row[] }): VNode {
  const [first, ...rest] = columns;
  return (
    <table class={name}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column.label} class={column.class}>
              {column.label}
            </th>
          ))}
          {actions && (
            <th>
              <span class="unseen">{words.actions}</span>
            </th>
          )}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            <th scope="row">{first?.cell(row)}</th>
            {rest.map(({ label, cell, class: name }) => (
              <td key={label} class={name} data-label={UNLABELLED.test(name ?? "") ? undefined : label}>
                {cell(row)}
              </td>
            ))}
            {actions && (
              <td class="row-actions">
                <div class="buttons">{actions(row)}</div>
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A table of what `useLive` gives, which also says when that is loading, has failed or is empty. */
export function LiveTable<Row>({
  of,
  empty,
  ...table
}: Props<Row> & { of: Loaded<Row[] | { items: Row[] }>; empty: ComponentChildren }): VNode {
  const rows = Array.isArray(of.value) ? of.value : of.value?.items;
  return (
    <>
      <LoadStatus of={of} />
      {rows && (rows.length > 0 ? <Table rows={rows} {...table} /> : <p class="empty">{empty}</p>)}
    </>
  );
}
