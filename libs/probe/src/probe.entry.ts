import { install, probe } from './probe.ts';

install(probe);
