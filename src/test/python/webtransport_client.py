"""A client of pushbench's WebTransport on aioquic: webtransport_client.py URL DELIVERY COUNT

It subscribes, publishes COUNT messages in each of the three ways, and prints a line for each that comes back: whether it
came on the `notices` stream, on a `stream` of its own or as a `datagram`, and its text.
"""

import asyncio
import hashlib
import json
import ssl
import sys
from collections import defaultdict
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

from aioquic.asyncio import QuicConnectionProtocol, connect
from aioquic.h3.connection import H3_ALPN, H3Connection
from aioquic.h3.events import DatagramReceived, HeadersReceived, WebTransportStreamDataReceived
from aioquic.quic.configuration import QuicConfiguration
from cryptography.hazmat.primitives.serialization import Encoding


class Session(QuicConnectionProtocol):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.http = H3Connection(self._quic, enable_webtransport=True)
        self.status = asyncio.Future()
        self.ready = asyncio.Future()
        self.messages = asyncio.Queue()
        self.unread = defaultdict(bytes)

    def quic_event_received(self, event):
        for received in self.http.handle_event(event):
            if isinstance(received, HeadersReceived):
                self.status.set_result(dict(received.headers)[b":status"])
            elif isinstance(received, DatagramReceived):
                self.take(None, received.data)
            elif isinstance(received, WebTransportStreamDataReceived):
                stream = received.stream_id
                *lines, self.unread[stream] = (self.unread[stream] + received.data).split(b"\n")
                for line in lines:
                    self.take(stream, line)

    def take(self, stream, text):
        frame = json.loads(text)
        if frame.get("notice") == "ready":
            self.ready.set_result(stream)
        elif "data" in frame:
            self.messages.put_nowait((stream, frame["data"]))

    async def open(self, authority, path):
        self.session = self._quic.get_next_available_stream_id()
        headers = {":method": "CONNECT", ":protocol": "webtransport", ":scheme": "https", ":authority": authority, ":path": path}
        self.http.send_headers(self.session, [(name.encode(), value.encode()) for name, value in headers.items()])
        self.transmit()
        status = await self.status
        assert status == b"200", status
        return await self.ready

    def publish(self, count):
        ordered = self.http.create_webtransport_stream(self.session)
        for n in range(count):
            self._quic.send_stream_data(ordered, json.dumps({"data": f"line-{n}"}).encode() + b"\n")
            single = self.http.create_webtransport_stream(self.session, is_unidirectional=True)
            self._quic.send_stream_data(single, f"stream-{n}".encode(), end_stream=True)
            self.http.send_datagram(self.session, f"datagram-{n}".encode())
        self.transmit()

    def certificate_hash(self):
        return hashlib.sha256(self._quic.tls._peer_certificate.public_bytes(Encoding.DER)).hexdigest()


async def main(url, delivery, count):
    listing = json.load(build_opener(ProxyHandler({})).open(url + "/webtransport"))
    host = urlsplit(url).hostname
    configuration = QuicConfiguration(alpn_protocols=H3_ALPN, max_datagram_frame_size=65536, verify_mode=ssl.CERT_NONE)
    async with connect(host, listing["port"], configuration=configuration, create_protocol=Session) as session:
        assert session.certificate_hash() == listing["certificateHash"]
        path = f"/topics/aioquic-{delivery}/webtransport?delivery={delivery}"
        notices = await session.open(f"{host}:{listing['port']}", path)
        session.publish(int(count))
        for _ in range(3 * int(count)):
            stream, text = await session.messages.get()
            print("datagram" if stream is None else "notices" if stream == notices else "stream", text)


asyncio.run(asyncio.wait_for(main(*sys.argv[1:]), 60))
