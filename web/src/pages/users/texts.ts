import { texts } from "../../i18n/texts.ts";

export const t = texts({
  user: ["User", "Uživatel", "Používateľ"],
  name: ["Name", "Jméno", "Meno"],
  add: ["New user", "Nový uživatel", "Nový používateľ"],
  save: ["Save user", "Uložit uživatele", "Uložiť používateľa"],
  deeds: ["What this user did", "Co tento uživatel udělal", "Čo tento používateľ urobil"],
  signsInBy: ["Signs in by", "Přihlášení", "Prihlásenie"],
  password: ["password", "heslo", "heslo"],
  empty: [
    "There are no users. With one for each person, the audit shows who did what.",
    "Nejsou žádní uživatelé. Má-li každý svého, audit ukáže, kdo co udělal.",
    "Nie sú žiadni používatelia. Ak má každý svojho, audit ukáže, kto čo urobil.",
  ],
  noRole: [
    "none: what the provider's rules give",
    "žádná: určí ji pravidla poskytovatele",
    "žiadna: určia ju pravidlá poskytovateľa",
  ],
  keepPassword: ["Leave empty to keep it", "Prázdné pole heslo zachová", "Prázdne pole heslo zachová"],
  newPassword: [
    "12 characters or more; leave empty for none",
    "Alespoň 12 znaků; prázdné znamená bez hesla",
    "Aspoň 12 znakov; prázdne znamená bez hesla",
  ],
  identity: [
    "Identity at an OpenID Connect provider",
    "Identita u poskytovatele OpenID Connect",
    "Identita u poskytovateľa OpenID Connect",
  ],
  issuer: ["Issuer", "Vydavatel", "Vydavateľ"],
  subject: ["Subject", "Subjekt", "Subjekt"],
  disabledMeans: [
    "Disabled: cannot sign in, and is signed out everywhere",
    "Vypnuto: nemůže se přihlásit a je všude odhlášen",
    "Vypnuté: nemôže sa prihlásiť a je všade odhlásený",
  ],
  delete: ["Delete user", "Smazat uživatele", "Zmazať používateľa"],
  deleteMeans: [
    "The user is signed out everywhere. Its jobs and its entries in the audit stay.",
    "Uživatel bude všude odhlášen. Jeho úlohy a záznamy v auditu zůstanou.",
    "Používateľ bude všade odhlásený. Jeho úlohy a záznamy v audite zostanú.",
  ],
  mayReturn: [
    "If a rule of its provider fits, it can sign in anew. Disable it to keep it out.",
    "Vyhoví-li některé pravidlo jeho poskytovatele, může se přihlásit znovu. Chcete-li tomu zabránit, vypněte jej.",
    "Ak vyhovie niektoré pravidlo jeho poskytovateľa, môže sa prihlásiť znova. Ak tomu chcete zabrániť, vypnite ho.",
  ],
});
