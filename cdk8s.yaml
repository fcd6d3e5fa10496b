language: typescript
app: node scripts/build.mjs && node build/stacks/cdk8s-app.js
output: dist
