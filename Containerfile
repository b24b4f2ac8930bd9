# The server, on the CPU and without root. See docs/guide/administrator/service.md.
FROM docker.io/library/debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends make
COPY . /source
RUN make -C /source deb MPI=OFF OPENCL=OFF

FROM docker.io/library/debian:12-slim
# Optional parts, such as "poppler-utils libheif-examples ffmpeg opencv-data".
ARG PACKAGES=""
# The package brings the libraries that the program needs. The rest of it is left out.
RUN --mount=from=build,source=/source/build,target=/build \
    useradd --uid 8470 --user-group --home-dir /var/lib/whorl --shell /usr/sbin/nologin whorl \
    && printf 'path-exclude=%s\n' '/usr/include/*' '/usr/lib/*libwhorl*' '/usr/share/doc/whorl/*/*' \
        > /etc/dpkg/dpkg.cfg.d/whorl \
    && apt-get update \
    && apt-get install -y --no-install-recommends /build/whorl_*.deb $PACKAGES \
    && rm -r /var/lib/apt/lists/*

USER 8470:8470
WORKDIR /var/lib/whorl
VOLUME /var/lib/whorl
EXPOSE 8470
ENTRYPOINT ["whorl"]
CMD ["serve", "gallery", "--host", "0.0.0.0", "--tls-cert", "/etc/whorl/chain.pem", "--tls-key", "/etc/whorl/key.pem"]
