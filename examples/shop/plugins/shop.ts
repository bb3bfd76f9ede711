import { defineActivity, definePlugin, z } from "@millrace/sdk";

const Address = z.object({
  company: z.string().min(1),
  street: z.string().min(1),
  postcode: z.string().min(1),
  city: z.string().min(1),
  country: z.string().regex(/^[A-Z]{2}$/),
});

// The limits keep every sum below 2^53, so the arithmetic on cents is exact.
const Line = z.object({
  sku: z.string().min(1),
  description: z.string(),
  quantity: z.int().min(1).max(10_000),
  unitCents: z.int().min(0).max(10_000_000),
  vatPercent: z.int().min(0).max(100),
});

const Order = z.object({
  orderId: z.string().min(1).max(100),
  currency: z.string().regex(/^[A-Z]{3}$/),
  customer: Address,
  lines: z.array(Line).min(1).max(500),
});

const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0);

/** VAT is rounded once for each rate, not for each line, so that rounding errors do not add up. */
function vatByRate(lines: { vatPercent: number; netCents: number }[]) {
  const rates = [...new Set(lines.map((line) => line.vatPercent))].sort((a, b) => a - b);
  return rates.map((percent) => {
    const netCents = sum(lines.filter((line) => line.vatPercent === percent).map((line) => line.netCents));
    return { percent, netCents, vatCents: Math.round((netCents * percent) / 100) };
  });
}

const invoice = defineActivity({
  description: "Makes the invoice for an order, and has the order shipped",
  input: Order,
  async run({ orderId, currency, customer, lines: ordered }, job) {
    const lines = ordered.map((line) => ({ ...line, netCents: line.quantity * line.unitCents }));
    const vat = vatByRate(lines);
    const netCents = sum(vat.map((rate) => rate.netCents));
    const vatCents = sum(vat.map((rate) => rate.vatCents));
    const totalCents = netCents + vatCents;

    // A step's result is saved, so a retry after midnight keeps the date.
    const issuedOn = await job.step("date", () => new Date().toISOString().slice(0, 10));
    const number = `INV-${orderId}`;
    job.log.info("invoiced", { number, totalCents });

    // Committed together with this job's success: no shipment without an invoice.
    const items = lines.map(({ sku, quantity }) => ({ sku, quantity }));
    job.enqueue("shop.ship", { orderId, to: customer, items });

    return { number, issuedOn, customer: customer.company, currency, lines, vat, netCents, vatCents, totalCents };
  },
});

const ship = defineActivity({
  description: "Makes the address label for an order's parcel",
  input: z.object({ orderId: z.string(), to: Address, items: z.array(Line.pick({ sku: true, quantity: true })) }),
  run({ orderId, to, items }, job) {
    const pieces = sum(items.map((item) => item.quantity));
    job.log.info("packed", { orderId, pieces });
    return { orderId, pieces, label: [to.company, to.street, `${to.postcode} ${to.city}`, to.country] };
  },
});

export default definePlugin({ name: "shop", description: "Invoices and ships orders", activities: { invoice, ship } });
