// A model pays for every byte of a tool's schema, in every request. The server checks the limits anyway.

export interface Schema {
  $ref?: string;
  type?: string;
  description?: string;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  oneOf?: Schema[];
  anyOf?: Schema[];
  allOf?: Schema[];
  items?: Schema;
  additionalProperties?: Schema | boolean;
  default?: unknown;
}

export type Components = Record<string, Schema>;

/** A named schema that is longer than this is left for `ui_schema_get` to tell. */
const maxInlined = 250;

const nameIn = ({ $ref = '' }: Schema): string => $ref.split('/').at(-1) ?? '';

export function resolved(schema: Schema, components: Components): Schema {
  const { allOf: [only = schema] = [], description } = schema;
  const named = only.$ref === undefined ? only : (components[nameIn(only)] ?? {});
  return { ...named, description: description ?? named.description };
}

export function brief(schema: Schema, components: Components): Schema {
  const { allOf: [only = schema] = [] } = schema;
  const whole = resolved(schema, components);
  const { type, description, properties, items, additionalProperties } = whole;
  if (only.$ref !== undefined && JSON.stringify(components[nameIn(only)]).length > maxInlined) {
    const pointer = `Schema: ${nameIn(only)}`;
    const said = description ? `${description} ${pointer}` : pointer;
    return { type, items: items && {}, description: said };
  }
  const inner = (each: Schema): Schema => brief(each, components);
  return {
    type,
    description,
    enum: whole.enum,
    default: whole.default,
    properties:
      properties &&
      Object.fromEntries(Object.entries(properties).map(([name, each]) => [name, inner(each)])),
    required: whole.required,
    anyOf: (whole.oneOf ?? whole.anyOf)?.map(inner),
    items: items && inner(items),
    additionalProperties:
      typeof additionalProperties === 'object' && additionalProperties.type
        ? inner(additionalProperties)
        : undefined,
  };
}
