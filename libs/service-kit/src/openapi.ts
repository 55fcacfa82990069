import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import {
  DocumentBuilder,
  type OpenAPIObject,
  type StandardSchemaConverter,
  SwaggerModule,
} from '@nestjs/swagger';
import { z } from 'zod';
import { moduleOf, type Service } from './service.ts';
import { Settings } from './settings.ts';

/** One form of each named schema serves requests and replies, and a date is the text that JSON makes of it. */
const standardSchemaConverter: StandardSchemaConverter = (schema) => {
  // Inside an object, so that a named schema becomes a reference to its component.
  const { properties, definitions } = z.toJSONSchema(z.object({ schema: schema as z.ZodType }), {
    target: 'openapi-3.0',
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      if (zodSchema instanceof z.ZodDate)
        Object.assign(jsonSchema, { type: 'string', format: 'date-time' });
    },
  });
  return {
    schema: properties?.schema,
    components: definitions,
  } as ReturnType<StandardSchemaConverter>;
};

/** A service's routes as OpenAPI, read without starting it. */
export async function describeService(service: Service): Promise<OpenAPIObject> {
  const app = await NestFactory.create(
    moduleOf(service, new Settings(service.name, {})),
    new FastifyAdapter(),
    { preview: true, logger: ['error'] },
  );
  return SwaggerModule.createDocument(app, new DocumentBuilder().build(), {
    standardSchemaConverter,
  });
}
