/** What the profile of the measure `profile-large` does, with nothing around it. */
import { createReadStream, createWriteStream } from "node:fs";
import { Transform } from "node:stream";
import { pipeline } from "node:stream/promises";
import { parse } from "csv-parse";

let text = "";
const convert = new Transform({
  writableObjectMode: true,
  transform({ OrderNo, Customer, Item, Qty, Price, Note }, _encoding, done) {
    text += `${JSON.stringify({ id: OrderNo, customer: Customer, item: Item, note: Note, total: Number(Qty) * Number(Price) })}\n`;
    if (text.length >= 65_536) {
      this.push(text);
      text = "";
    }
    done();
  },
  flush: (done) => done(null, text),
});

const [from, to] = process.argv.slice(2);
const began = performance.now();
await pipeline(createReadStream(from), parse({ columns: true }), convert, createWriteStream(to));
console.log(performance.now() - began);
