import { z } from 'zod';

const words = z
  .union([z.string(), z.number()])
  .nullish()
  .transform((value) => String(value ?? ''));
const locators = z.array(z.array(z.string())).nullish();

const commandSchema = z.object({
  command: words,
  target: words,
  value: words,
  comment: words.optional(),
  targets: locators,
  fallbackTargets: locators,
  skip: z.boolean().optional(),
});

export const projectSchema = z.object({
  version: z
    .string()
    .regex(/^[123]\./, 'only versions 1 to 3 of the Selenium IDE format can be read')
    .optional(),
  url: words,
  tests: z
    .array(z.object({ id: words, name: z.string(), commands: z.array(commandSchema) }))
    .min(1, 'this project has no tests')
    .max(2000),
  suites: z
    .array(
      z.object({
        name: z.string(),
        persistSession: z.boolean().optional(),
        tests: z.array(z.unknown()),
      }),
    )
    .default([]),
});

export type Command = z.infer<typeof commandSchema>;
export type Project = z.infer<typeof projectSchema>;
