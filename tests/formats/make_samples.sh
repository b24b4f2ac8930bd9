#!/bin/sh
# Rebuilds samples/ with ImageMagick, an encoder other than Whorl's own. Each folder holds one
# picture saved in many ways; test_samples.c has the same formulas.
set -eu
cd "$(dirname "$0")"
rm -rf samples/*/
mkdir -p samples/grey samples/colour samples/alpha samples/bilevel
ramp='(7*i+9*j)/255'

save() {
    name=$1
    shift
    case $name in
    grey/*) set -- -fx "$ramp" -colorspace gray "$@" ;;
    colour/*) set -- -channel R -fx "$ramp" -channel B -fx "1-$ramp" +channel "$@" ;;
    alpha/*) set -- -alpha set -channel A -fx "$ramp" +channel "$@" ;;
    bilevel/*) set -- -fx '(i+2*j)%5<2' -type bilevel -depth 1 "$@" ;;
    esac
    convert -size 19x11 xc:black -depth 8 -strip -quality 98 "$@" "samples/$name"
}

save grey/16-bit.png -define png:bit-depth=16
save grey/interlaced.png -interlace plane
save grey/progressive.jpg -interlace plane
save grey/16-bit-tiles.tif -depth 16 -define tiff:tile-geometry=16x16 -compress zip
save grey/big-endian-strips.tif -define tiff:endian=msb -define tiff:rows-per-strip=4 -compress lzw
save grey/turned.tif -rotate -90 -orient right-top
save bilevel/runs.bmp -type palette -depth 8 -define bmp:format=bmp3 -compress rle
save grey/16-bit.pgm -depth 16
save grey/text.pgm -compress none
save colour/rgb.png -define png:color-type=2
save colour/palette.png -define png:color-type=3
save colour/rgb.jpg
save colour/cmyk.jpg -colorspace cmyk
save colour/planes.tif -interlace plane -compress rle
save colour/rgb.bmp -type truecolor
save colour/rgb.ppm
save alpha/rgba.png -define png:color-type=6
save alpha/grey.png -define png:color-type=4
save alpha/grey.tif -type grayscalealpha
save alpha/rgba.tif -type truecoloralpha
save alpha/rgba.bmp -type truecoloralpha
save bilevel/1-bit.png
save bilevel/white-is-zero-fax.tif -compress group4
save bilevel/1-bit.bmp
save bilevel/binary.pbm
save bilevel/text.pbm -compress none
save grey/two-pages.tif -duplicate 1
