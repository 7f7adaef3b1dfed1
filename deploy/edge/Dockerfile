# The robot bridge alone. From the project's root:
#   docker buildx build --platform linux/amd64,linux/arm64 -f deploy/edge/Dockerfile -t wordracer-bridge .
FROM python:3.11-slim-bookworm AS build
COPY . /project
# The bridge scores nothing, so it needs no model.
RUN rm -r /project/src/wordracer/models && /project/deploy/edge/install.sh /usr/local/lib/wordracer

FROM python:3.11-slim-bookworm
# mpg123 is for the profile `loudspeaker`. Debian keeps only its latest version.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends mpg123 \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o 10001 -g 10001 -m 700 /data
COPY --from=build /usr/local/lib/wordracer /usr/local/lib/wordracer
ENV PATH=/usr/local/lib/wordracer/bin:$PATH WORDRACER_DATA_DIR=/data
USER 10001:10001
VOLUME /data
ENTRYPOINT ["wordracer"]
CMD ["service", "robot-bridge"]
