import type { Metadata, ServiceDefinition } from '@grpc/grpc-js';
import {
  type CallHandler,
  Controller,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
  UseInterceptors,
} from '@nestjs/common';
import { GrpcMethod } from '@nestjs/microservices';
import { context, SpanKind } from '@opentelemetry/api';
import { type Observable, tap } from 'rxjs';
import { identityHeader } from '../http/server.ts';
import { actAs } from '../identity.ts';
import { Signer } from '../signer.ts';
import { continuing, endSpan, startSpan } from '../telemetry/tracing.ts';

@Injectable()
class CallerInterceptor implements NestInterceptor {
  constructor(private readonly signer: Signer) {}

  async intercept(call: ExecutionContext, next: CallHandler): Promise<Observable<unknown>> {
    const metadata = call.switchToRpc().getContext<Metadata>();
    const identity = await this.signer.verify(metadata.get(identityHeader)[0], 'rpc');
    const name = `${call.getClass().name.replace(/Rpc$/, '')}/${call.getHandler().name}`;
    const { span, inside } = startSpan(
      name,
      { kind: SpanKind.SERVER },
      continuing(metadata.get('traceparent')[0]),
    );
    const ending = tap({ next: () => endSpan(span, false), error: () => endSpan(span, true) });
    return context.with(inside, () => actAs(identity, () => next.handle())).pipe(ending);
  }
}

/** The full name of a gRPC service, such as `matinee.v1.Grid`. */
export function serviceName(definition: ServiceDefinition): string {
  return Object.values(definition)[0]?.path.split('/')[1] ?? '';
}

/** Serves each call of a gRPC service with the method of its name, in the caller's namespace. */
export function RpcController(definition: ServiceDefinition): ClassDecorator {
  return (controller) => {
    const prototype = controller.prototype as object;
    for (const name of Object.keys(definition)) {
      GrpcMethod(serviceName(definition), name)(
        prototype,
        name,
        Object.getOwnPropertyDescriptor(prototype, name) ?? {},
      );
    }
    UseInterceptors(CallerInterceptor)(controller);
    Controller()(controller);
  };
}
