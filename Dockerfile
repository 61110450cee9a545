# docker build -t REGISTRY/rollstate:TAG .  Then: rollstate install --image REGISTRY/rollstate:TAG
FROM node:24-slim AS build
WORKDIR /app
COPY . .
RUN ROLLSTATE_BUILD_WITHOUT_TYPES=1 npm run build
# Only the runtime dependencies, at the lockfile's versions.
RUN rm -rf node_modules packages/*/node_modules \
  && npx --yes "$(node -p 'require("./package.json").packageManager')" install --frozen-lockfile --ignore-scripts --prod

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
# Where Argo Rollouts' image has its controller, for manifests that name the command.
RUN ln -s /app/dist/rollouts-controller.js /bin/rollouts-controller
# Trust what is mounted into /etc/ssl/certs, or named by SSL_CERT_FILE or SSL_CERT_DIR, as a Go program does.
ENV NODE_USE_SYSTEM_CA=1
# Half of these threads resolve names, and a tenant whose name server hangs holds one.
ENV UV_THREADPOOL_SIZE=32
# A number, so that Kubernetes can verify runAsNonRoot.
USER 1000:1000
EXPOSE 8080 8090
# With a command, this is `rollstate`. With none, it is the controller, and takes Argo's flags.
ENTRYPOINT ["node", "/app/dist/rollouts-controller.js"]
