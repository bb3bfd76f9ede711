/** The encoding that each syntax identifier in UNB stands for. */
export const CHARSETS = new Map(
  Object.entries({
    UNOA: "us-ascii",
    UNOB: "us-ascii",
    UNOC: "iso-8859-1",
    UNOD: "iso-8859-2",
    UNOE: "iso-8859-5",
    UNOF: "iso-8859-7",
    UNOG: "iso-8859-3",
    UNOH: "iso-8859-4",
    UNOI: "iso-8859-6",
    UNOJ: "iso-8859-8",
    UNOK: "iso-8859-9",
    UNOL: "iso-8859-15",
    UNOW: "utf-8",
    UNOY: "utf-8",
  }),
);
