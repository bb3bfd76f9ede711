import type { Plugin } from "../index.ts";

/** Gives a promise if the part has to wait. */
type Enter = () => Promise<void> | undefined;
type Hook = (...given: unknown[]) => unknown;

const EXTENSION_HOOKS = ["before", "wrap", "after", "beforeParse", "afterParse", "afterFormat", "afterDelivery"];

function waiting(hook: Hook, enter: Enter): Hook {
  return (...given) => enter()?.then(() => hook(...given)) ?? hook(...given);
}

function streaming(hook: Hook, enter: Enter): Hook {
  return async function* (...given) {
    await enter();
    yield* hook(...given) as AsyncIterable<unknown>;
  };
}

function around<Part extends object | undefined>(part: Part, names: string[], enter: Enter, wrap = waiting): Part {
  if (!part) return part;
  // Not a copy, which would lose the methods of an instance of a class.
  const wrapped = Object.create(part);
  for (const name of names) {
    const hook = Reflect.get(part, name) as Hook | undefined;
    if (hook) Object.defineProperty(wrapped, name, { value: wrap(hook.bind(part), enter) });
  }
  return wrapped;
}

function each<Part>(parts: Record<string, Part> = {}, change: (part: Part) => Part): Record<string, Part> {
  return Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, change(part)]));
}

/** The plugin, with `enter` called before each thing that it can be asked to do. */
export function entered(plugin: Plugin, enter: Enter): Plugin {
  return {
    ...plugin,
    activities: each(plugin.activities, (activity) => around(activity, ["run"], enter)),
    extensions: each(plugin.extensions, (extension) => around(extension, EXTENSION_HOOKS, enter)),
    formats: each(plugin.formats, ({ description, reader, writer }) => ({
      description,
      reader: around(reader, ["read"], enter, streaming),
      writer: around(writer, ["write"], enter, streaming),
    })),
    channels: each(plugin.channels, ({ description, receiver, sender }) => ({
      description,
      receiver: around(receiver, ["poll", "listen"], enter),
      sender: around(sender, ["open"], enter),
    })),
  };
}

/** The plugin, with `tell` called whenever one of its channels begins to receive. */
export function receiving(plugin: Plugin, tell: () => undefined): Plugin {
  const channels = each(plugin.channels, (channel) => ({
    ...channel,
    receiver: around(channel.receiver, ["poll", "listen"], tell),
  }));
  return { ...plugin, channels };
}
