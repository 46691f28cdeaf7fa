package tavern

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	_ "image/gif" // For avatars that came in a CHARX.
	_ "image/jpeg"
	"image/png"
	"slices"
	"strings"

	_ "golang.org/x/image/webp"

	"github.com/catflap/catflap/db/model"
)

const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	// chunkFrame is a chunk's length, type and checksum.
	chunkFrame = 12
	endChunk   = "\x00\x00\x00\x00IEND\xae\x42\x60\x82"
	// maxPixels bounds the memory that converting an avatar takes.
	maxPixels = 32 << 20
)

// ErrNoCard is a PNG that is only a picture.
var ErrNoCard = model.Problemf("tavern.no_card", "the PNG holds no character card")

// IsPNG looks at the start of a file.
func IsPNG(head []byte) bool { return bytes.HasPrefix(head, []byte(pngSignature)) }

// SplitPNG separates a card's JSON from its picture.
func SplitPNG(file []byte) (card, picture []byte, err error) {
	texts, picture, err := takeCardChunks(file)
	if err != nil {
		return nil, nil, err
	}
	encoded, found := texts["ccv3"]
	if !found {
		encoded, found = texts["chara"]
	}
	if !found {
		return nil, nil, ErrNoCard
	}
	if card, err = base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(encoded, "= \r\n")); err != nil {
		return nil, nil, model.Problemf("tavern.not_base64", "the card in the PNG is not Base64: %w", err)
	}
	return bytes.TrimPrefix(card, []byte("\uFEFF")), picture, nil
}

func takeCardChunks(file []byte) (texts map[string][]byte, picture []byte, err error) {
	if !IsPNG(file) {
		return nil, nil, model.Problemf("tavern.not_png", "the file is not a PNG")
	}
	texts = map[string][]byte{}
	picture = append(make([]byte, 0, len(file)), pngSignature...)
	for rest := file[len(pngSignature):]; ; {
		if len(rest) < chunkFrame || uint64(binary.BigEndian.Uint32(rest)) > uint64(len(rest)-chunkFrame) {
			return nil, nil, model.Problemf("tavern.png_cut_short", "the PNG is cut short")
		}
		end := chunkFrame + int(binary.BigEndian.Uint32(rest))
		chunk := rest[:end]
		kind := string(rest[4:8])
		rest = rest[end:]
		if kind == "IEND" {
			return texts, append(picture, endChunk...), nil
		}
		keyword, text, _ := bytes.Cut(chunk[8:end-4], []byte{0})
		if kind != "tEXt" || !bytes.EqualFold(keyword, []byte("chara")) && !bytes.EqualFold(keyword, []byte("ccv3")) {
			picture = append(picture, chunk...)
			continue
		}
		if crc32.ChecksumIEEE(chunk[4:end-4]) != binary.BigEndian.Uint32(chunk[end-4:]) {
			return nil, nil, model.Problemf("tavern.bad_checksum",
				"the card in the PNG is damaged: its checksum is wrong")
		}
		texts[strings.ToLower(string(keyword))] = text
	}
}

// JoinPNG puts a card's JSON into a picture, in place of any that it held. Without a picture it draws a blank one.
func JoinPNG(card, picture []byte) ([]byte, error) {
	picture, err := asPNG(picture)
	if err != nil {
		return nil, err
	}
	if _, picture, err = takeCardChunks(picture); err != nil {
		return nil, err
	}
	file := bytes.TrimSuffix(picture, []byte(endChunk))
	keywords := []string{"chara"}
	if isV3(card) {
		keywords = append(keywords, "ccv3")
	}
	for _, keyword := range keywords {
		body := base64.StdEncoding.AppendEncode([]byte("tEXt"+keyword+"\x00"), card)
		file = slices.Concat(binary.BigEndian.AppendUint32(file, uint32(len(body)-4)), body)
		file = binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(body))
	}
	return append(file, endChunk...), nil
}

// IsBlank reports whether a PNG can hold only one colour, like that which JoinPNG draws.
func IsBlank(picture []byte) bool {
	header, err := png.DecodeConfig(bytes.NewReader(picture))
	palette, _ := header.ColorModel.(color.Palette)
	return err == nil && len(palette) == 1
}

func asPNG(picture []byte) ([]byte, error) {
	if IsPNG(picture) {
		return picture, nil
	}
	var pixels image.Image = image.NewPaletted(image.Rect(0, 0, 400, 600), color.Palette{color.Gray{Y: 0xcc}})
	if len(picture) > 0 {
		size, _, err := image.DecodeConfig(bytes.NewReader(picture))
		if err == nil && size.Width*size.Height > maxPixels {
			err = model.Problemf("tavern.too_many_pixels", "it has more than %d million pixels", maxPixels>>20)
		}
		if err == nil {
			pixels, _, err = image.Decode(bytes.NewReader(picture))
		}
		if err != nil {
			return nil, model.Problemf("tavern.bad_avatar", "the avatar cannot be made a PNG: %w", err)
		}
	}
	var file bytes.Buffer
	err := png.Encode(&file, pixels)
	return file.Bytes(), err
}
