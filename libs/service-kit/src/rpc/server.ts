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
import type { Observable } from 'rxjs';
import { identityHeader } from '../http/server.ts';
import { actAs } from '../identity.ts';
import { Signer } from '../signer.ts';

@Injectable()
class CallerInterceptor implements NestInterceptor {
  constructor(private readonly signer: Signer) {}

  async intercept(context: ExecutionContext, next: CallHandler): Promise<Observable<unknown>> {
    const [token] = context.switchToRpc().getContext<Metadata>().get(identityHeader);
    return actAs(await this.signer.verify(token, 'rpc'), () => next.handle());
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
