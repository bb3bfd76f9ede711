import { plural, texts } from "../../i18n/texts.ts";

export const groupsText = (groups: Record<string, string>): string =>
  Object.entries(groups)
    .map((group) => group.join("="))
    .join(", ");

export const FILE_STATES = texts({
  ready: ["Ready", "Připraven", "Pripravený"],
  waiting: ["Waiting", "Čeká", "Čaká"],
  faulty: ["Faulty", "Vadný", "Chybný"],
  processed: ["Processed", "Zpracován", "Spracovaný"],
});

export const t = texts({
  files: ["Files", "Soubory", "Súbory"],
  taken: ["Taken", "Převzato", "Prevzaté"],
  whereabouts: ["Where it is", "Kde je", "Kde je"],
  copiedTo: ["Copied to", "Zkopírován do", "Skopírovaný do"],
  gone: ["It has gone", "Už tam není", "Už tam nie je"],
  sentAgain: ["Sent again", "Poslán znovu", "Poslaný znova"],
  finishing: ["Tidying up", "Uklízí se", "Upratuje sa"],
  noneProcessed: ["It has taken no file yet.", "Zatím nepřevzalo žádný soubor.", "Zatiaľ neprevzalo žiadny súbor."],
  forget: ["Forget", "Zapomenout", "Zabudnúť"],
  forgetFile: ["Forget the file", "Zapomenout soubor", "Zabudnúť súbor"],
  forgetTitle: (name: string) => [`Forget ${name}?`, `Zapomenout ${name}?`, `Zabudnúť ${name}?`],
  forgetMeans: [
    "The rule will run it again if it is in the folder, or when it comes again. The file itself stays.",
    "Pravidlo ho zpracuje znovu, pokud je ve složce nebo až znovu přijde. Soubor sám zůstane.",
    "Pravidlo ho spracuje znova, ak je v priečinku alebo keď znova príde. Súbor sám zostane.",
  ],

  matching: ["Files that match now", "Soubory, které teď odpovídají", "Súbory, ktoré teraz zodpovedajú"],
  fillInFolder: [
    "Name a folder to see what matches.",
    "Zadejte složku a uvidíte, co odpovídá.",
    "Zadajte priečinok a uvidíte, čo zodpovedá.",
  ],
  onlyFirst: ["Only the first are shown.", "Zobrazen je jen začátek.", "Zobrazený je len začiatok."],
  setCount: (n: number) => [
    plural(n, "complete set", "complete sets"),
    plural(n, "úplná sada", "úplné sady", "úplných sad"),
    plural(n, "úplná sada", "úplné sady", "úplných sád"),
  ],
  fileCount: (n: number) => [
    plural(n, "file", "files"),
    plural(n, "soubor", "soubory", "souborů"),
    plural(n, "súbor", "súbory", "súborov"),
  ],
});

export const labels = texts({
  files: ["Wait for files", "Čekat na soubory", "Čakať na súbory"],
  paths: ["Paths", "Cesty", "Cesty"],
  directory: ["Folder", "Složka", "Priečinok"],
  pattern: ["Pattern", "Vzor", "Vzor"],
  "paths.name": ["Exact name", "Přesný název", "Presný názov"],
  count: ["Number of files", "Počet souborů", "Počet súborov"],
  semaphore: ["Semaphore", "Semafor", "Semafor"],
  access: ["Access", "Přístup", "Prístup"],
  "access=read": ["Reading", "Čtení", "Čítanie"],
  "access=write": ["Writing", "Zápis", "Zápis"],
  allowEmpty: ["Take empty files", "Brát prázdné soubory", "Brať prázdne súbory"],
  "files.group": ["A set for each group", "Sada pro každou skupinu", "Sada pre každú skupinu"],
  settle: ["Unchanged for", "Beze změny po dobu", "Bez zmeny počas"],
  reprocess: ["Take processed files again", "Brát i zpracované soubory", "Brať aj spracované súbory"],
  shared: ["All nodes see the folders", "Složky vidí všechny uzly", "Priečinky vidia všetky uzly"],
  missingIsError: ["Missing files are an error", "Chybějící soubory jsou chyba", "Chýbajúce súbory sú chyba"],
  expectBy: ["Expected by", "Očekávány do", "Očakávané do"],
  after: ["After a success", "Po úspěchu", "Po úspechu"],
  copyTo: ["Copy to", "Zkopírovat do", "Skopírovať do"],
  "after.delete": ["Delete the files", "Smazat soubory", "Zmazať súbory"],
});

// biome-ignore-start lint/suspicious/noTemplateCurlyInString: they show the rules' own placeholders
export const hints = texts({
  files: [
    "The task then starts once for each complete set of new files",
    "Úkol se pak spustí jednou pro každou úplnou sadu nových souborů",
    "Zadanie sa potom spustí raz pre každú úplnú sadu nových súborov",
  ],
  paths: ["A set has files from each", "Sada má soubory z každé", "Sada má súbory z každej"],
  directory: [
    "May hold `${variable}` and `${cycleDate:yyyyMMdd}`",
    "Smí obsahovat `${variable}` a `${cycleDate:yyyyMMdd}`",
    "Smie obsahovať `${variable}` a `${cycleDate:yyyyMMdd}`",
  ],
  pattern: [
    "A regular expression for the whole name: `(?<day>\\d{8})\\.csv`",
    "Regulární výraz pro celý název: `(?<day>\\d{8})\\.csv`",
    "Regulárny výraz pre celý názov: `(?<day>\\d{8})\\.csv`",
  ],
  "paths.name": ["In place of a pattern", "Místo vzoru", "Namiesto vzoru"],
  count: ["Empty: one or more", "Prázdné: jeden či více", "Prázdne: jeden či viac"],
  semaphore: [
    "With `_sem`, x.txt waits for x.txt_sem",
    "S `_sem` čeká x.txt na x.txt_sem",
    "So `_sem` čaká x.txt na x.txt_sem",
  ],
  access: [
    "Each file must open this way",
    "Každý soubor musí jít takto otevřít",
    "Každý súbor sa musí dať takto otvoriť",
  ],
  "paths.allowEmpty": ["Empty: as below", "Prázdné: jako níže", "Prázdne: ako nižšie"],
  allowEmpty: ["Also without a semaphore", "I bez semaforu", "Aj bez semaforu"],
  "files.group": [
    "By the values of the patterns' named groups",
    "Podle hodnot pojmenovaných skupin ve vzorech",
    "Podľa hodnôt pomenovaných skupín vo vzoroch",
  ],
  settle: ["For a file without a semaphore", "Pro soubor bez semaforu", "Pre súbor bez semaforu"],
  reprocess: ["At each occurrence", "V každém termínu", "V každom termíne"],
  shared: ["So any may run a set", "Sadu pak smí zpracovat kterýkoli", "Sadu potom smie spracovať ktorýkoľvek"],
  missingIsError: ["And raise an alert", "A vyvolají výstrahu", "A vyvolajú výstrahu"],
  expectBy: [
    "Such as 09:00. Empty: the cycle's end",
    "Například 09:00. Prázdné: konec cyklu",
    "Napríklad 09:00. Prázdne: koniec cyklu",
  ],
  after: ["What is done to the set's files", "Co se stane se soubory sady", "Čo sa stane so súbormi sady"],
  copyTo: ["A folder, made if need be", "Složka; podle potřeby se vytvoří", "Priečinok; podľa potreby sa vytvorí"],
});
// biome-ignore-end lint/suspicious/noTemplateCurlyInString: as above
