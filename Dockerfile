FROM node:24-bookworm AS build
WORKDIR /source
COPY . .
RUN mkdir /package && npm pack --pack-destination /package

FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates git git-crypt git-lfs openssh-client procps tini \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /package /package
RUN npm install --global --ignore-scripts /package/countersign-*.tgz \
  && rm -r /package \
  && install -d -o node -g node -m 700 /data
USER node
ENV COUNTERSIGN_HOME=/data
WORKDIR /data
VOLUME /data
EXPOSE 4747
# Checks leave processes behind, and something must collect them.
ENTRYPOINT ["tini", "--", "countersign"]
CMD ["serve", "--no-open", "--host", "0.0.0.0", "--port", "4747"]
