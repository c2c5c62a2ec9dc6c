# Building needs npm's registry. Running needs no internet.
FROM registry.access.redhat.com/ubi9/nodejs-24 AS build
COPY --chown=1001:0 . .
# The image holds what the package holds, with the locked versions of its dependencies.
RUN npm ci --include=dev && tar -xzf "$(npm pack --silent)" && npm prune --omit=dev && mv node_modules package/

FROM registry.access.redhat.com/ubi9/nodejs-24-minimal
USER 0
COPY --from=build --chown=0:0 /opt/app-root/src/package /opt/skewscope
# OpenShift runs a container as an arbitrary user in group 0.
RUN ln -s /opt/skewscope/bin/skewscope.js /usr/local/bin/skewscope && install -d -g 0 -m 0770 /var/lib/skewscope
USER 1001
ENV HOME=/opt/skewscope NODE_ENV=production SKEWSCOPE_DATA_DIR=/var/lib/skewscope
ENTRYPOINT ["skewscope"]
CMD ["serve"]
