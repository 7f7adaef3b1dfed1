# Every service, and every command that draws no figure. From the project's root:
#   docker build -f deploy/Dockerfile -t wordracer:0.1.0 .
FROM python:3.11-slim-bookworm AS build
RUN python -m venv --without-pip /usr/local/lib/wordracer
WORKDIR /project
ENV PIP_PYTHON=/usr/local/lib/wordracer/bin/python
COPY requirements/run.txt requirements/
ARG LEFT_OUT='contourpy|fonttools|joblib|kiwisolver|matplotlib|narwhals|scikit-learn'
RUN grep -Ev "^($LEFT_OUT)==" requirements/run.txt > needed.txt \
    && pip install --no-cache-dir --no-deps -r needed.txt \
    && find /usr/local/lib/wordracer -type d -name tests -prune -exec rm -r {} +
COPY . .
RUN pip install --no-cache-dir --no-deps .

FROM python:3.11-slim-bookworm
RUN install -d -o 10001 -g 10001 -m 700 /data /backups
COPY --from=build /usr/local/lib/wordracer /usr/local/lib/wordracer
COPY deploy/scheduled-backup /usr/local/bin/
ENV PATH=/usr/local/lib/wordracer/bin:$PATH \
    HOME=/tmp \
    WORDRACER_DATA_DIR=/data \
    WORDRACER_HOST=0.0.0.0 \
    WORDRACER_PORT=8000
USER 10001:10001
EXPOSE 8000 8443
ENTRYPOINT ["wordracer"]
CMD ["serve"]
