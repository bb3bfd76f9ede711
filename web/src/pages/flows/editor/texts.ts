import { texts } from "../../../i18n/texts.ts";

export const t = texts({
  stepName: ["Name of the step", "Název kroku", "Názov kroku"],
  stepShown: ["Step", "Krok", "Krok"],
  nameTaken: ["Another step has this name.", "Tento název má jiný krok.", "Tento názov má iný krok."],
  addStep: ["Add a step after it", "Přidat za něj krok", "Pridať zaň krok"],
  removeStep: ["Remove this step", "Odstranit tento krok", "Odstrániť tento krok"],
});

export const labels = texts({
  description: ["Description", "Popis", "Popis"],
  confirm: ["Ask for confirmation", "Vyžadovat potvrzení", "Vyžadovať potvrdenie"],
  deadline: ["Deadline", "Lhůta", "Lehota"],
  keep: ["Keep runs for", "Uchovávat běhy", "Uchovávať behy"],
  parameters: ["Parameters", "Parametry", "Parametre"],
  default: ["Default", "Výchozí hodnota", "Predvolená hodnota"],
  required: ["Required", "Povinný", "Povinný"],
  "type=string": ["Text", "Text", "Text"],
  "type=number": ["Number", "Číslo", "Číslo"],
  "type=integer": ["Whole number", "Celé číslo", "Celé číslo"],
  "type=boolean": ["Yes or no", "Ano, nebo ne", "Áno alebo nie"],
  "type=array": ["List", "Seznam", "Zoznam"],
  "type=object": ["Object", "Objekt", "Objekt"],
  after: ["After", "Po krocích", "Po krokoch"],
  when: ["Only if", "Jen když", "Len ak"],
  forEach: ["For each of", "Pro každou položku z", "Pre každú položku z"],
  concurrency: ["Items at once", "Položek najednou", "Položiek naraz"],
});

export const hints = texts({
  confirm: ["Before a start by hand", "Před ručním spuštěním", "Pred ručným spustením"],
  deadline: [
    "An alert is raised if a run takes longer",
    "Trvá-li běh déle, vznikne výstraha",
    "Ak beh trvá dlhšie, vznikne výstraha",
  ],
  keep: ["Broken ones stay", "Ty, které selhaly, zůstávají", "Tie, ktoré zlyhali, zostávajú"],
  queue: ["For the steps that name none", "Pro kroky, které žádnou neuvádějí", "Pre kroky, ktoré žiadny neuvádzajú"],
  context: ["For the steps that name none", "Pro kroky, které žádný neuvádějí", "Pre kroky, ktoré žiadny neuvádzajú"],
  "parameters.type": ["Empty: any", "Prázdné: libovolný", "Prázdne: ľubovoľný"],
  required: ["It is, unless it has a default", "Je, pokud nemá výchozí hodnotu", "Je, ak nemá predvolenú hodnotu"],
  "steps.activity": ["What it runs", "Co krok spouští", "Čo krok spúšťa"],
  "steps.flow": ["In place of an activity", "Místo aktivity", "Namiesto aktivity"],
  "steps.queue": ["Empty: the flow's", "Prázdné: podle toku", "Prázdne: podľa toku"],
  "steps.context": ["Empty: the flow's", "Prázdné: podle toku", "Prázdne: podľa toku"],
  "steps.priority": ["Empty: the run's", "Prázdné: podle běhu", "Prázdne: podľa behu"],
  "steps.retry": ["What it leaves out is the queue's", "Co chybí, určuje fronta", "Čo chýba, určuje front"],
  after: [
    "They must have succeeded or been skipped",
    "Musí být dokončeny nebo přeskočeny",
    "Musia byť dokončené alebo preskočené",
  ],
  when: [
    "Such as `=steps.check.output.ok`",
    "Například `=steps.check.output.ok`",
    "Napríklad `=steps.check.output.ok`",
  ],
  forEach: [
    "Such as `=parameters.files`; each is `=item`",
    "Například `=parameters.files`; položka je `=item`",
    "Napríklad `=parameters.files`; položka je `=item`",
  ],
  concurrency: ["Empty: all", "Prázdné: všechny", "Prázdne: všetky"],
});
