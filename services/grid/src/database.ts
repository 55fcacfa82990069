import { namespacedClient } from '@matinee/service-kit';
import { PrismaClient } from './generated/client.ts';

export class Database extends namespacedClient<PrismaClient>(PrismaClient, ['Outbox']) {}
