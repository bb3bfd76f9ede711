import { groups, type Standard } from "../edi/standard.ts";

/** From this version on, the eleventh element of ISA is the delimiter of repetitions. */
export const hasRepetitions = (version: unknown): boolean => Number(version) >= 402;

/** The loops that the trade documents share: 850, 855, 856, 860, 810, 997 and their like. */
const LOOPS = groups({
  PO1: "until CTT",
  POC: "until CTT",
  IT1: "until TDS CTT",
  HL: "until CTT",
  CTT: "AMT",
  N1: "N2 N3 N4 NX2 REF PER",
  NM1: "N2 N3 N4 REF PER DMG PRV",
  N9: "DTM MSG MTX",
  SLN: "MSG SI PID PO3 CTP",
  ACK: "DTM",
  AK2: "until AK9",
  AK3: "AK4",
  IK3: "CTX IK4",
});

/** In these, LIN starts an item. In others it only describes one. */
const BY_ITEM = new Set(["830", "832", "846", "852", "862"]);
const ITEM_LOOPS = { ...LOOPS, ...groups({ LIN: "until CTT" }) };

export const X12: Standard = {
  interchange: {
    header: "ISA",
    trailer: "IEA",
    names: {
      e5: "senderQualifier",
      e6: "sender",
      e7: "receiverQualifier",
      e8: "receiver",
      e9: "date",
      e10: "time",
      e12: "version",
      e13: "reference",
      e14: "acknowledgment",
      e15: "usage",
    },
  },
  group: {
    header: "GS",
    trailer: "GE",
    names: {
      e1: "type",
      e2: "sender",
      e3: "receiver",
      e4: "date",
      e5: "time",
      e6: "reference",
      e7: "agency",
      e8: "version",
    },
  },
  message: { header: "ST", trailer: "SE", names: { e1: "type", e2: "reference", e3: "version" } },
  groupsOf: (type) => (BY_ITEM.has(type) ? ITEM_LOOPS : LOOPS),
};
