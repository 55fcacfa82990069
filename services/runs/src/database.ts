import { namespaced, Postgres } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { PrismaClient } from './generated/client.ts';

@Injectable()
export class Database extends PrismaClient {
  constructor(postgres: Postgres) {
    super(postgres.forPrisma);
    return namespaced(this, ['Outbox']);
  }
}
