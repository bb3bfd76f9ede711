/** The widgets of a profile's phases, each with the channels or formats that can serve in it. */
import type { VNode } from "preact";
import { ListInput } from "../../../forms/collections.tsx";
import { PlainField } from "../../../forms/field.tsx";
import type { FieldProps } from "../../../forms/form-context.ts";
import { TextInput } from "../../../forms/scalars.tsx";
import type { Schema } from "../../../forms/schema.ts";
import { useLive } from "../../../live/use-live.ts";
import { channels, formats } from "../profile.ts";
import { t } from "./texts.ts";
import { type Way, WayInput } from "./way-input.tsx";

type Offer = { name: string; description?: string };

function waysOf<Offered extends Offer, Side extends { options?: object }>(
  offers: Offered[] = [],
  sideOf: (offer: Offered) => Side | undefined | false,
  ownFields: (side: Side) => string[] = () => [],
): Way[] {
  return offers
    .flatMap((offer) => {
      const side = sideOf(offer);
      const { name, description } = offer;
      return side ? { name, description, options: side.options as Schema, own: ownFields(side) } : [];
    })
    .sort((a, b) => a.name.localeCompare(b.name));
}

function Receive(field: FieldProps): VNode {
  const ways = waysOf(
    useLive(channels).value,
    ({ receiver }) => receiver,
    ({ interval }) => (interval ? ["interval"] : []),
  );
  return <WayInput {...field} tag="channel" ways={ways} />;
}

function Parse(field: FieldProps): VNode {
  const ways = waysOf(
    useLive(formats).value,
    ({ reader }) => reader,
    () => ["groupBy"],
  );
  return <WayInput {...field} tag="format" ways={ways} none={t.passThrough} />;
}

function Store(field: FieldProps): VNode {
  const ways = waysOf(useLive(channels).value, ({ sender }) => sender?.takes === "records" && sender);
  return <WayInput {...field} tag="channel" ways={ways} none={t.nothing} />;
}

function Format(field: FieldProps): VNode {
  const ways = waysOf(useLive(formats).value, ({ writer }) => writer);
  return <WayInput {...field} tag="format" ways={ways} none={t.usualFormat} />;
}

function Target(field: FieldProps): VNode {
  const ways = waysOf(
    useLive(channels).value,
    ({ sender }) => sender,
    () => ["per"],
  );
  return <WayInput {...field} tag="channel" ways={ways} />;
}

const Deliver = (field: FieldProps): VNode => (
  <div class="unheaded">
    <ListInput {...field} item={field.schema.items ?? {}} Item={Target} />
  </div>
);

/** Mostly one field's name. Its longer forms are a step away. */
function GroupBy(field: FieldProps): VNode {
  const { value, onChange } = field;
  if (typeof value === "object") return <PlainField {...field} />;
  return (
    <div class="field">
      <TextInput {...field} schema={{}} />
      {value !== undefined && (
        <button type="button" class="small add" onClick={() => onChange({ key: value })}>
          {t.moreGrouping}
        </button>
      )}
    </div>
  );
}

export const SECTIONS = {
  receive: Receive,
  parse: Parse,
  store: Store,
  format: Format,
  deliver: Deliver,
  groupBy: GroupBy,
};
