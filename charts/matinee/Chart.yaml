apiVersion: v2
name: matinee
description: Self-hosted UI testing, with runners that follow the queue
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.30.0-0'
