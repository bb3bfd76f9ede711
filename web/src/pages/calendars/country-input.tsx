import type { Country } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { PlainField } from "../../forms/field.tsx";
import { type FieldProps, FormContext, useForm } from "../../forms/form-context.ts";
import { ChoiceInput } from "../../forms/scalars.tsx";
import { language } from "../../i18n/language.ts";
import { useLive } from "../../live/use-live.ts";
import { useMay } from "../../shell/me.ts";
import { t } from "./texts.ts";

const countryOf = (code: unknown): string => String(code ?? "").split("-")[0] as string;

/** A menu of the countries, and one of the regions where the country has any. */
function Menus(field: FieldProps): VNode {
  const form = useForm();
  const places =
    useLive({
      key: language.get(),
      load: async (api) =>
        (await api.all<Country>("/countries", { language: language.get() })).sort((a, b) =>
          a.name.localeCompare(b.name, language.get()),
        ),
      held: true,
    }).value ?? [];
  const codes = places.map(({ code }) => code);
  const country = countryOf(field.value);
  const regions = codes.filter((code) => code !== country && countryOf(code) === country);
  const labels = Object.fromEntries(places.map(({ code, name }) => [`country=${code}`, name]));
  return (
    <FormContext.Provider value={{ ...form, labels }}>
      <ChoiceInput {...field} values={codes.filter((code) => !code.includes("-"))} value={country || undefined} />
      {(regions.length > 0 || country !== (field.value ?? "")) && (
        <FormContext.Provider value={{ ...form, labels, faults: [], hints: { country: t.regionMeans } }}>
          <ChoiceInput
            {...field}
            label={t.region}
            values={regions}
            value={field.value === country ? undefined : field.value}
            onChange={(region) => field.onChange(region ?? country)}
          />
        </FormContext.Provider>
      )}
    </FormContext.Provider>
  );
}

export const CountryInput = (field: FieldProps): VNode =>
  useMay("administer") ? <Menus {...field} /> : <PlainField {...field} />;
