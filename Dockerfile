FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml LICENSE README.md constraints.txt ./
COPY bot bot
COPY engine engine
COPY migrations migrations
RUN pip wheel --no-deps --wheel-dir /wheel . \
    && python -m venv /opt/tagscene \
    && /opt/tagscene/bin/pip install --no-cache-dir --constraint constraints.txt "$(echo /wheel/*.whl)[postgres]"

FROM python:3.11-slim
# For the names on the map, in most scripts.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fontconfig-config fonts-dejavu-core fonts-noto-cjk fonts-noto-color-emoji \
    && rm -r /var/lib/apt/lists/*
COPY --from=build /opt/tagscene /opt/tagscene
RUN useradd --uid 10001 --home-dir /data --shell /usr/sbin/nologin tagscene \
    && install --directory --owner tagscene --group tagscene /data
ENV PATH=/opt/tagscene/bin:$PATH PYTHONUNBUFFERED=1
USER tagscene
# The default database and its backups are in the working folder, so they land on the volume.
WORKDIR /data
VOLUME /data
ENTRYPOINT ["tagscene"]
CMD ["run"]
