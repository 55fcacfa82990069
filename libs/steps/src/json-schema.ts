import { z } from 'zod';
import { testSchema } from './document.ts';

/** The JSON Schema that gives editors completion in test files. */
export function testJsonSchema(): z.core.JSONSchema.BaseSchema {
  const file = z.strictObject({ $schema: z.string().optional(), ...testSchema.shape });
  return z.toJSONSchema(file.meta({ title: 'Matinee test' }), {
    target: 'draft-7',
    io: 'input',
    override({ jsonSchema }) {
      // A file can leave the quotes off text such as 007 or true, which editors read as other kinds.
      const isFreeText = jsonSchema.type === 'string' && !jsonSchema.enum && !jsonSchema.const;
      if (isFreeText) Object.assign(jsonSchema, { type: ['string', 'number', 'boolean'] });
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      // Editors don't agree on Unicode classes in a pattern.
      delete jsonSchema.propertyNames;
    },
  });
}
