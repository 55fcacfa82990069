import { Metadata, type ServiceError, status, type StatusObject } from '@grpc/grpc-js';
import { Refusal, unavailable } from '../errors.ts';

export function toRpcError({ status: httpStatus, code, message }: Refusal): StatusObject {
  const metadata = new Metadata();
  metadata.set('refusal', `${httpStatus} ${code}`);
  return {
    code: httpStatus === 401 ? status.UNAUTHENTICATED : status.FAILED_PRECONDITION,
    details: message.slice(0, 2000),
    metadata,
  };
}

export function fromRpcError(error: ServiceError, service: string): Refusal {
  const [httpStatus, code] = error.metadata.get('refusal')[0]?.toString().split(' ') ?? [];
  if (code === undefined)
    return unavailable(`The ${service} service is unavailable. Try again shortly.`);
  return new Refusal(Number(httpStatus), code, error.details);
}
