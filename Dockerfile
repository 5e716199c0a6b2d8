FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --include=dev --ignore-scripts
COPY tsconfig.json vite.config.js ./
COPY scripts scripts
COPY schema schema
COPY src src
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-slim
WORKDIR /app
ENV NODE_ENV=production
COPY package.json LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY schema schema
COPY examples examples
# The image's `node` user, by number, since Kubernetes cannot tell that a name is not root.
USER 1000:1000
EXPOSE 4000
ENTRYPOINT ["node", "dist/cli/main.js"]
CMD ["--help"]
